# promtool test rules cli/src/test/prometheus/rules-test.yml
rule_files:
  - ../../dist/prometheus/waybill-rules.yml

tests:
  - name: a healthy node with a busy queue fires nothing
    interval: 1m
    input_series:
      - {series: 'up{job="waybill"}', values: 1x30}
      - {series: waybill_live, values: 1x30}
      - {series: waybill_accepts_sends, values: 1x30}
      - {series: waybill_node_disk_free_bytes, values: 1000000-10x30}
      - {series: waybill_node_disk_reserve_bytes, values: 1000x30}
      - {series: waybill_node_in_doubt_transactions, values: 0x30}
      - {series: waybill_node_gaps, values: 0x30}
      - {series: 'waybill_queue_oldest_message_age_seconds{queue="waybill.reports",kind="queue"}', values: 9999x30}
      - {series: 'waybill_queue_oldest_message_age_seconds{queue="a@far",kind="outgoing"}', values: 9999x30}
      - {series: 'waybill_queue_dead_letters{queue="a",kind="queue"}', values: 0x30}
      - {series: 'waybill_queue_oldest_message_age_seconds{queue="a",kind="queue"}', values: 5x30}
      - {series: 'waybill_queue_oldest_message_age_seconds{queue="a;journal",kind="journal"}', values: 9999x30}
      - {series: 'waybill_queue_used_bytes{queue="a",kind="queue"}', values: 50x30}
      - {series: 'waybill_queue_limit_bytes{queue="a",kind="queue"}', values: 100x30}
      - {series: 'waybill_queue_failed_attempts_total{queue="a",kind="queue"}', values: 0+1x30}
      - {series: 'waybill_queue_consumed_messages_total{queue="a",kind="queue"}', values: 0+100x30}
    promql_expr_test:
      - {expr: ALERTS, eval_time: 30m, exp_samples: []}

  - name: each trouble fires its alert, once
    interval: 1m
    input_series:
      - {series: 'up{job="waybill",instance="gone"}', values: 0x30}
      - {series: 'waybill_live{instance="failed"}', values: 0x30}
      - {series: 'waybill_accepts_sends{instance="failed"}', values: 0x30}
      - {series: 'waybill_live{instance="full"}', values: 1x30}
      - {series: 'waybill_accepts_sends{instance="full"}', values: 0x30}
      - {series: 'waybill_node_disk_free_bytes{instance="filling"}', values: 1000000-10000x30}
      - {series: 'waybill_node_disk_reserve_bytes{instance="filling"}', values: 1000x30}
      - {series: 'waybill_node_finding{instance="filling",finding="disk_low"}', values: 1x30}
      - {series: 'waybill_node_finding{instance="low",finding="disk_low"}', values: 1x30}
      - {series: 'waybill_node_in_doubt_transactions{instance="doubt"}', values: 1x30}
      - {series: 'waybill_node_finding{instance="keys",finding="key_missing"}', values: 1x30}
      - {series: 'waybill_queue_dead_letters{queue="t;subscriber;s",kind="subscriber"}', values: 2x30}
      - {series: 'waybill_queue_dead_letters{queue="t",kind="topic"}', values: 2x30}
      - {series: 'waybill_queue_oldest_message_age_seconds{queue="stuck",kind="queue"}', values: 0+60x30}
      - {series: 'waybill_queue_finding{queue="lonely",kind="queue",finding="no_consumer"}', values: 1x30}
      - {series: 'waybill_queue_finding{queue="a@far",kind="outgoing",finding="no_route"}', values: 1x30}
      - {series: 'waybill_node_gaps{instance="restored"}', values: 1x30}
      - {series: 'waybill_queue_used_bytes{queue="tight",kind="queue"}', values: 95x30}
      - {series: 'waybill_queue_limit_bytes{queue="tight",kind="queue"}', values: 100x30}
      - {series: 'waybill_queue_failed_attempts_total{queue="failing",kind="queue"}', values: 0+10x30}
      - {series: 'waybill_queue_consumed_messages_total{queue="failing",kind="queue"}', values: 0x30}
    promql_expr_test:
      - expr: count by (alertname, instance, queue) (ALERTS{alertstate="firing"})
        eval_time: 30m
        exp_samples:
          - {labels: '{alertname="WaybillUnreachable",instance="gone"}', value: 1}
          - {labels: '{alertname="WaybillStoreFailed",instance="failed"}', value: 1}
          - {labels: '{alertname="WaybillRefusesSends",instance="full"}', value: 1}
          - {labels: '{alertname="WaybillDiskFilling",instance="filling"}', value: 1}
          - {labels: '{alertname="WaybillDiskFilling",instance="low"}', value: 1}
          - {labels: '{alertname="WaybillTransactionInDoubt",instance="doubt"}', value: 1}
          - {labels: '{alertname="WaybillKeyTrouble",instance="keys"}', value: 1}
          - {labels: '{alertname="WaybillDeadLetters",queue="t;subscriber;s"}', value: 1}
          - {labels: '{alertname="WaybillQueueStuck",queue="stuck"}', value: 1}
          - {labels: '{alertname="WaybillNoConsumer",queue="lonely"}', value: 1}
          - {labels: '{alertname="WaybillQueueNearlyFull",queue="tight"}', value: 1}
          - {labels: '{alertname="WaybillDeliveriesFailing",queue="failing"}', value: 1}
          - {labels: '{alertname="WaybillOutgoingStuck",queue="a@far"}', value: 1}
          - {labels: '{alertname="WaybillGap",instance="restored"}', value: 1}
    alert_rule_test:
      - alertname: WaybillQueueStuck
        eval_time: 30m
        exp_alerts:
          - exp_labels: {queue: stuck, kind: queue, severity: critical}
            exp_annotations:
              summary: A message has waited in stuck for 30m 0s
              description: "See: waybill queue why QUEUE"
