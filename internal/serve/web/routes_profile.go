package web

func (s *server) profileRoutes() []route {
	return []route{}
}
