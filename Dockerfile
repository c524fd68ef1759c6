# Building installs gurobipy, whose licence forbids redistribution: do not publish the image.
FROM python:3.11-slim AS build
RUN pip install --no-cache-dir uv
ENV UV_PROJECT_ENVIRONMENT=/opt/tunebase UV_LINK_MODE=copy
WORKDIR /source
COPY . .
RUN uv sync --frozen --no-dev --no-editable --compile-bytecode

FROM python:3.11-slim
RUN useradd --create-home --uid 10001 tunebase && install -d -o tunebase -m 700 /secrets
COPY --from=build /opt/tunebase /opt/tunebase
ENV PATH=/opt/tunebase/bin:$PATH
USER tunebase
WORKDIR /home/tunebase
EXPOSE 8000
HEALTHCHECK --interval=10s --start-period=60s \
    CMD ["python", "-c", "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/readyz', timeout=5)"]
CMD ["tunebase", "serve", "--host", "0.0.0.0"]
