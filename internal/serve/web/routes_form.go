package web

func (s *server) formRoutes() []route {
	return []route{}
}
