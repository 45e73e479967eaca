package web

func (s *server) repairRoutes() []route {
	return []route{}
}
