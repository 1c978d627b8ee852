package validate

import (
	"net/netip"

	networkingv1 "k8s.io/api/networking/v1"
)

// NetworkPeers checks the peers of a NetworkPolicy's rule. If the server refused the policy, the Pods would run without one.
func (c *Checker) NetworkPeers(list *Path, peers []networkingv1.NetworkPolicyPeer) {
	for i, peer := range peers {
		p := list.Index(i)
		c.ExactlyOne(p, Given("podSelector", peer.PodSelector != nil),
			Given("namespaceSelector", peer.NamespaceSelector != nil && peer.PodSelector == nil), Given("ipBlock", peer.IPBlock != nil))
		c.selector(p.Child("podSelector"), peer.PodSelector)
		c.selector(p.Child("namespaceSelector"), peer.NamespaceSelector)
		if peer.IPBlock != nil {
			c.ipBlock(p.Child("ipBlock"), peer.IPBlock)
		}
	}
}

func (c *Checker) ipBlock(p *Path, block *networkingv1.IPBlock) {
	c.Need(p.Child("cidr"), block.CIDR, network)
	whole, _ := netip.ParsePrefix(block.CIDR) // Its error has been reported.
	for i, text := range block.Except {
		part, err := netip.ParsePrefix(text)
		within := err == nil && part.Bits() > whole.Bits() && whole.Contains(part.Addr())
		if !within {
			c.Invalid(p.Child("except").Index(i), text, "use a smaller range of addresses within cidr")
		}
	}
}
