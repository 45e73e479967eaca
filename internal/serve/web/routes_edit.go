package web

func (s *server) editRoutes() []route {
	return []route{}
}
