# A claim is a measured peak with a margin. A model's own estimate counts instead when it is larger, as the reasoner's is.
roles:
  reasoner: {kind: reasoner, served_by: self, memory_claim_gib: 0.75, window: any, preemptible: false, writes: tokens}
  decider: {kind: decider, served_by: auto, memory_claim_gib: 3, window: in_decode, latency_budget_ms: 1500, writes: notes}
  classifier: {kind: decider, served_by: minilm, memory_claim_gib: 0.9, window: in_decode, latency_budget_ms: 10000, writes: notes}
  first-token: {kind: decider, served_by: self, memory_claim_gib: 0.75, window: in_decode, latency_budget_ms: 3000, writes: notes}
  ask: {kind: decider, served_by: auto, memory_claim_gib: 3, window: idle, latency_budget_ms: 15000}
  tester: {kind: decider, served_by: auto, mode: shadow, memory_claim_gib: 3, window: idle, latency_budget_ms: 60000, fallback: skip}
  librarian: {kind: librarian, served_by: index, memory_claim_gib: 0.25, window: any, latency_budget_ms: 2000, fallback: skip, writes: notes}
  memory-gate: {kind: decider, served_by: auto, memory_claim_gib: 3, window: idle, latency_budget_ms: 60000, fallback: skip}
  memory-writer: {kind: clerk, served_by: self, mode: "off", memory_claim_gib: 0.75, window: idle, latency_budget_ms: 180000, fallback: skip, writes: memory}
  narrator: {kind: clerk, served_by: templates, mode: "off", memory_claim_gib: 0, window: any, fallback: skip}
  shadow-reader: {kind: probe, served_by: auto, mode: "off", memory_claim_gib: 3, window: idle, latency_budget_ms: 60000, fallback: skip}
