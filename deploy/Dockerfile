# From the top of a checkout: docker build -f deploy/Dockerfile -t fogpost .
FROM python:3.11-slim-bookworm AS build
RUN python -m venv /opt/fogpost
COPY deploy/requirements.txt /src/deploy/
RUN /opt/fogpost/bin/pip install --no-cache-dir -r /src/deploy/requirements.txt
COPY pyproject.toml README.md LICENSE /src/
COPY gm /src/gm
COPY workers /src/workers
COPY templates /src/templates
COPY docs /src/docs
RUN /opt/fogpost/bin/pip install --no-cache-dir --no-deps /src && /opt/fogpost/bin/pip check

FROM python:3.11-slim-bookworm
RUN useradd --system --uid 900 --create-home --home-dir /var/lib/fogpost fogpost
COPY --from=build /opt/fogpost /opt/fogpost
ENV PATH=/opt/fogpost/bin:$PATH
USER fogpost
WORKDIR /var/lib/fogpost
ENTRYPOINT ["fogpost"]
CMD ["serve"]
