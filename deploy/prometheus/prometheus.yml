# The alerts expect this job name, and a scrape at least every 30 s. List every process's LINKDESK_METRICS_LISTEN.
global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files: [alerts.yml]

scrape_configs:
  - job_name: linkdesk
    static_configs:
      - targets: ["127.0.0.1:9464"]
