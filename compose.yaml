# Needs DOMAIN and DATABASE_PASSWORD in .env, and a settings.env: see docs/api.md.
services:
  app:
    build: .
    restart: unless-stopped
    env_file:
      - { path: settings.env, format: raw } # or Compose would cut a password at its $
    environment:
      SENESCHAL_URL: https://${DOMAIN:?}
      DATABASE_URL: postgres://seneschal:${DATABASE_PASSWORD:?}@database/seneschal
    volumes: [data:/data]
    depends_on:
      database: { condition: service_healthy }

  database:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: seneschal
      POSTGRES_PASSWORD: ${DATABASE_PASSWORD:?}
    volumes: [database:/var/lib/postgresql/data]
    healthcheck:
      test: pg_isready --host 127.0.0.1 --username seneschal
      interval: 5s
      retries: 12

  proxy:
    image: caddy:2
    restart: unless-stopped
    command: caddy reverse-proxy --from ${DOMAIN:?} --to app:8000
    ports: ["80:80", "443:443"]
    volumes: [certificates:/data]

volumes:
  data:
  database:
  certificates:
