groups:
  - name: tandem
    rules:
      - alert: TandemDown
        expr: up{job="tandem"} == 0
        for: 2m
        labels: {severity: critical}
        annotations: {summary: "Tandem does not answer its scrape."}
      - alert: TandemActorDown
        expr: tandem_actor_up == 0
        for: 5m
        labels: {severity: warning}
        annotations: {summary: "{{ $labels.actor }} is not ready, or not sound; /ready says why."}
      - alert: TandemActorsRestarting
        expr: increase(tandem_actor_restarts_total{kind!="worker"}[15m]) > 2
        labels: {severity: warning}
        annotations: {summary: "A {{ $labels.kind }} actor keeps dying; look for the kernel's out-of-memory killer."}
      - alert: TandemActorHung
        expr: increase(tandem_actor_hangs_total[30m]) > 0
        labels: {severity: warning}
        annotations: {summary: "A {{ $labels.kind }} actor hung and was replaced; the server's log has the symptom."}
      - alert: TandemFallingBack
        expr: increase(tandem_fallbacks_total[15m]) > 5
        labels: {severity: warning}
        annotations: {summary: "Turns are planned without the {{ $labels.part }}; the journal's turn rows say why."}
      - alert: TandemCompletionsFailing
        expr: sum(rate(tandem_completions_total{outcome="error"}[10m])) / sum(rate(tandem_completions_total[10m])) > 0.1
        for: 10m
        labels: {severity: warning}
        annotations: {summary: "Over a tenth of completions fail; the journal's turn rows have the causes."}
      - alert: TandemGuardsGivingUp
        expr: sum(increase(tandem_guards_total{outcome="let through"}[30m])) > 10
        labels: {severity: info}
        annotations: {summary: "Guards often cannot mend the model's answers; the dashboard's Overview says which."}
      - alert: TandemQueueing
        expr: min_over_time(tandem_queue_requests{state="waiting"}[10m]) > 0
        labels: {severity: warning}
        annotations: {summary: "Requests have been waiting for ten minutes; raise --cache-gib or add a replica."}
      - alert: TandemQuestionsDropped
        expr: sum(increase(tandem_window_drops_total{reason="deadline"}[15m])) > 20
        labels: {severity: info}
        annotations: {summary: "Deciders rarely get the device; give their role the in_decode window."}
      - alert: TandemOverClaim
        expr: tandem_memory_bytes{kind="resident"} > ignoring(kind) tandem_memory_bytes{kind="claim"}
        for: 10m
        labels: {severity: warning}
        annotations: {summary: "{{ $labels.actor }} uses more than it claims; raise its role's memory_claim_gib."}
