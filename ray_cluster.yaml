# A few boards on a LAN, for Ray's cluster launcher: `ray up ray_cluster.yaml`. See docs/cluster.md.
# Change the addresses and the user. Each board needs a clone in ~/tandem, and the same token in ~/.ray/auth_token.
cluster_name: tandem

provider:
  type: local
  head_ip: 192.168.1.10
  worker_ips: [192.168.1.11, 192.168.1.12]

auth:
  ssh_user: tandem

min_workers: 2
max_workers: 2

setup_commands:
  - make -C ~/tandem install
  - mkdir -p ~/.local/bin && ln -sf ~/tandem/.venv/bin/ray ~/.local/bin/ray

# `tandem node` is `ray start` without the dashboard, which would call cloud metadata addresses.
# With Ray's own health checks, a call to a board that has died would hang for 15 s.
head_start_ray_commands:
  - ~/tandem/.venv/bin/ray stop
  - >-
    ~/tandem/.venv/bin/tandem node --head --port=6379 --num-cpus=0 --object-store-memory=134217728
    --autoscaling-config=~/ray_bootstrap_config.yaml
    --system-config='{"health_check_initial_delay_ms": 2000, "health_check_period_ms": 1000,
    "health_check_timeout_ms": 3000, "health_check_failure_threshold": 3}'

worker_start_ray_commands:
  - ~/tandem/.venv/bin/ray stop
  - ~/tandem/.venv/bin/tandem node --address=$RAY_HEAD_IP:6379 --num-cpus=0 --object-store-memory=134217728
