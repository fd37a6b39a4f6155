# A small cluster on one machine: see docs/cluster.md. Its ports are published on loopback alone.
name: nliflow

x-nliflow: &nliflow
  build: { context: .., dockerfile: infra/Dockerfile }
  init: true
  environment:
    TEMPORAL_ADDRESS: temporal:7233
    AWS_ENDPOINT_URL: http://s3:8333
    AWS_ACCESS_KEY_ID: nliflow
    AWS_SECRET_ACCESS_KEY: ${NLIFLOW_SECRET:?set NLIFLOW_SECRET to a password of letters and digits}
  depends_on:
    temporal: { condition: service_healthy }
    bucket: { condition: service_completed_successfully }

services:
  postgres:
    image: postgres:16
    restart: unless-stopped
    environment:
      POSTGRES_USER: temporal
      POSTGRES_PASSWORD: ${NLIFLOW_SECRET}
    volumes: [postgres:/var/lib/postgresql/data]
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, temporal]
      interval: 3s
      retries: 40

  temporal:
    image: temporalio/auto-setup:1.29.1
    restart: unless-stopped
    environment:
      DB: postgres12
      DB_PORT: "5432"
      POSTGRES_SEEDS: postgres
      POSTGRES_USER: temporal
      POSTGRES_PWD: ${NLIFLOW_SECRET}
    ports: ["127.0.0.1:7233:7233"]
    depends_on:
      postgres: { condition: service_healthy }
    healthcheck:
      test: [CMD, temporal, operator, namespace, describe, --namespace, default, --address, "temporal:7233"]
      interval: 3s
      retries: 60

  ui:
    image: temporalio/ui:2.50.0
    restart: unless-stopped
    environment:
      TEMPORAL_ADDRESS: temporal:7233
    ports: ["127.0.0.1:8233:8080"]
    depends_on:
      temporal: { condition: service_healthy }

  s3:
    image: chrislusf/seaweedfs:4.18
    restart: unless-stopped
    command: server -dir=/data -ip=s3 -ip.bind=0.0.0.0 -s3 -s3.config=/etc/s3.json -master.telemetry=false
    configs: [{ source: s3, target: /etc/s3.json }]
    volumes: [s3:/data]
    ports: ["127.0.0.1:8333:8333"]
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:8333/healthz"]
      interval: 3s
      retries: 40

  bucket:
    image: chrislusf/seaweedfs:4.18
    entrypoint: [sh, -c, "echo 's3.bucket.create -name nliflow' | weed shell -master=s3:9333"]
    depends_on:
      s3: { condition: service_healthy }

  worker:
    <<: *nliflow
    restart: unless-stopped
    command: worker --store s3://nliflow/store
    deploy: { replicas: 2 }

  # The command line, of the workers' own build.
  nliflow:
    <<: *nliflow
    profiles: [cli]
    working_dir: /study

configs:
  s3:
    content: >
      {"identities": [{"name": "nliflow", "actions": ["Admin", "Read", "Write", "List"],
      "credentials": [{"accessKey": "nliflow", "secretKey": "${NLIFLOW_SECRET}"}]}]}

volumes:
  postgres:
  s3:
