FROM python:3.11-slim-bookworm

# pg_dump, for backups. It must be no older than the server in compose.yaml.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends postgresql-client \
    && rm -rf /var/lib/apt/lists/*

RUN --mount=target=/source \
    pip install --no-cache-dir --constraint /source/requirements.txt /source

RUN useradd --system seneschal && install -d -o seneschal -m 700 /data
USER seneschal
ENV SENESCHAL_HOME=/data SENESCHAL_BIND=0.0.0.0
VOLUME /data
EXPOSE 8000
HEALTHCHECK CMD ["python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/healthz')"]
CMD ["seneschal", "serve"]
