package web

func (s *server) lookRoutes() []route {
	return []route{}
}
