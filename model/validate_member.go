package model

func (c *checker) memberPod(*Cluster) {}
