# Example alerts. The scrape job must be called "waybill". Change the times to suit your queues.
# A topic's figures are the sums of its subscribers', so the rules on queues leave topics out.
groups:
  - name: waybill-node
    rules:
      - alert: WaybillUnreachable
        expr: up{job="waybill"} == 0
        for: 2m
        labels:
          severity: critical
        annotations:
          summary: Waybill on {{ $labels.instance }} cannot be scraped
          description: The server is down, or the token has expired. Prometheus's Targets page says which.

      - alert: WaybillStoreFailed
        expr: waybill_live == 0
        labels:
          severity: critical
        annotations:
          summary: The store on {{ $labels.instance }} has stopped
          description: The server's log has the cause. Remove it, and restart the server.

      - alert: WaybillRefusesSends
        expr: waybill_accepts_sends == 0 and waybill_live == 1
        for: 1m
        labels:
          severity: critical
        annotations:
          summary: The disk or the node's quota on {{ $labels.instance }} is full
          description: "Consumers go on. Free some space, or drain the largest queue. See: waybill status"

      - alert: WaybillDiskFilling
        expr: >-
          predict_linear(waybill_node_disk_free_bytes[1h], 4 * 3600) < waybill_node_disk_reserve_bytes
          or ignoring (finding) waybill_node_finding{finding="disk_low"}
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: The disk on {{ $labels.instance }} is low, or will be full within four hours
          description: "Find the queue that grows: waybill status"

      - alert: WaybillTransactionInDoubt
        expr: waybill_node_in_doubt_transactions > 0
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: Transactions on {{ $labels.instance }} wait for a decision, and hold their messages
          description: "Check that every database is up, then see: waybill transaction list"

      - alert: WaybillKeyTrouble
        expr: waybill_node_finding{finding=~"key_missing|certificate_expiring|quarantined"}
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.instance }} reports {{ $labels.finding }}"
          description: "See: waybill status"

  - name: waybill-queues
    rules:
      - alert: WaybillDeadLetters
        expr: waybill_queue_dead_letters{kind=~"queue|subscriber|outgoing"} > 0
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.queue }} has {{ $value }} dead letters"
          description: "Read their cause, mend it and replay them. Start with: waybill dead-letter list"

      # A dead-letter queue of your own holds old messages by design: leave it out with queue!="NAME".
      - alert: WaybillQueueStuck
        expr: waybill_queue_oldest_message_age_seconds{kind=~"queue|subscriber",queue!="waybill.reports"} > 900
        for: 2m
        labels:
          severity: critical
        annotations:
          summary: A message has waited in {{ $labels.queue }} for {{ $value | humanizeDuration }}
          description: "See: waybill queue why QUEUE"

      - alert: WaybillNoConsumer
        expr: waybill_queue_finding{finding="no_consumer"}
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: Messages wait in {{ $labels.queue }}, and nobody asks for them
          description: Start or deploy the application that consumes it.

      - alert: WaybillQueueNearlyFull
        expr: waybill_queue_used_bytes / waybill_queue_limit_bytes > 0.9
        for: 2m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.queue }} has used {{ $value | humanizePercentage }} of its quota"
          description: "Sends fail once it is full. Drain it, or raise its maxBytes. See: waybill queue why QUEUE"

      - alert: WaybillDeliveriesFailing
        expr: >-
          rate(waybill_queue_failed_attempts_total{kind=~"queue|subscriber"}[5m])
          > rate(waybill_queue_consumed_messages_total[5m])
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: Most deliveries from {{ $labels.queue }} fail
          description: "See the consumer's exception: waybill queue why QUEUE"

  - name: waybill-network
    rules:
      # These findings wait by themselves. Leave out a node that is often away with queue!~".*@NODE".
      - alert: WaybillOutgoingStuck
        expr: waybill_queue_finding{finding=~"no_route|held_up|not_joined"}
        for: 2m
        labels:
          severity: warning
        annotations:
          summary: "Messages for {{ $labels.queue }} do not get there: {{ $labels.finding }}"
          description: "See: waybill queue why QUEUE"

      - alert: WaybillGap
        expr: waybill_node_gaps > 0
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.instance }} knows of messages that a restored node has lost"
          description: "Find out whether they were handled. See: waybill node gaps"
