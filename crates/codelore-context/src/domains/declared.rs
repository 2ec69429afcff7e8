//! The domains that a team has drawn itself, which win over those that are found or stored.

use codelore_graph::Node;

use super::{Domain, DomainId, Domains, Evidence};

/// A name, with the source files that its patterns match, sorted.
pub type DeclaredDomain = (String, Vec<Node>);

impl Domains {
    /// Each declared domain is at the top and has just its own files. A domain that lies wholly
    /// inside one keeps its name, and becomes a part of it. Of two that match a file, the smaller has it.
    pub fn with_declared(mut self, evidence: Evidence<'_>, declared: &[DeclaredDomain]) -> Domains {
        if declared.is_empty() || self.list.is_empty() {
            return self;
        }
        let mut by_size: Vec<&DeclaredDomain> = declared.iter().collect();
        by_size.sort_by_key(|(_, nodes)| std::cmp::Reverse(nodes.len()));
        let (mut wanted, mut tops) = (vec![None; self.domain_of.len()], Vec::new());
        for (name, nodes) in by_size {
            let id = self.named(name);
            nodes.iter().for_each(|&node| wanted[node as usize] = Some(id));
            tops.push(id);
        }
        let (own, members) = (evidence.deciding_nodes(), self.members());
        // By domain: where all of its own files are wanted, if that is one place.
        let home_of = |nodes: &Vec<Node>| {
            let own = nodes.iter().filter(|node| own.binary_search(node).is_ok());
            let mut homes = own.map(|&node| wanted[node as usize]);
            homes.next().filter(|&first| homes.all(|home| home == first))
        };
        let homes: Vec<Option<Option<DomainId>>> = members.iter().map(home_of).collect();
        let old_tops: Vec<_> = (0..self.list.len()).map(|id| self.top_of(id)).collect();
        for id in 0..self.list.len() {
            let (parent, home) = (self.list[id].parent, homes[id].flatten());
            let stays_inside =
                parent.is_some_and(|it| !tops.contains(&it) && homes[it] == homes[id]);
            self.list[id].parent = match home {
                _ if tops.contains(&id) => None,
                Some(home) if !stays_inside => Some(home),
                None if tops.contains(&old_tops[id]) => parent.filter(|it| !tops.contains(it)),
                _ => parent,
            };
        }
        let mut rests: Vec<Option<DomainId>> = vec![None; self.list.len()];
        for (node, home) in (0..).zip(wanted) {
            let top = self.top_of(self.domain_of[node as usize]);
            self.domain_of[node as usize] = match home {
                Some(home) if home != top => home,
                None if tops.contains(&top) && own.binary_search(&node).is_ok() => *rests[top]
                    .get_or_insert_with(|| self.named(&format!("rest of {}", self.list[top].name))),
                _ => continue,
            };
        }
        // That drops the domains which are left with no file, and puts parents first.
        Domains::from_plan(evidence, &self.plan(evidence)).unwrap_or(self)
    }

    fn named(&mut self, name: &str) -> DomainId {
        self.list.iter().position(|domain| domain.name == name).unwrap_or_else(|| {
            self.list.push(Domain { name: name.to_owned(), parent: None });
            self.list.len() - 1
        })
    }

    fn top_of(&self, domain: DomainId) -> DomainId {
        self.ancestry(domain).last().unwrap_or(domain)
    }
}
