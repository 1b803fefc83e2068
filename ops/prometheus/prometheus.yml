global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files: [alerts.yml]

scrape_configs:
  - job_name: tandem
    static_configs:
      - targets: ["127.0.0.1:8000"]
    # With TANDEM_API_KEY set:
    # authorization: {credentials_file: /etc/prometheus/tandem-key}
