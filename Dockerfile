# docker build -t layerwise .
# docker build -t layerwise --build-arg TORCH=cu130 .    for CUDA; run it with --gpus all
FROM python:3.11-slim-bookworm

# The fonts are for charts that download as PNG, which the server draws.
# hadolint ignore=DL3008
RUN apt-get update \
    && apt-get install --yes --no-install-recommends fonts-noto-cjk fonts-noto-core \
    && rm -rf /var/lib/apt/lists/*

ARG TORCH=cpu
ARG TORCH_INDEX=https://download.pytorch.org/whl/${TORCH}
RUN pip install --no-cache-dir --index-url "${TORCH_INDEX}" torch==2.13.0

COPY . /tmp/layerwise
RUN pip install --no-cache-dir /tmp/layerwise \
    && rm -rf /tmp/layerwise \
    && useradd --create-home --uid 1000 layerwise \
    && install --directory --owner layerwise /data

USER 1000
WORKDIR /data
ENV HF_HOME=/data/models LAYERWISE_HOME=/data/layerwise
VOLUME /data
EXPOSE 8501
HEALTHCHECK --start-period=30s CMD ["python", "-c", "import urllib.request as web; web.urlopen('http://127.0.0.1:8501/_stcore/health', timeout=5)"]
ENTRYPOINT ["layerwise", "--host", "0.0.0.0", "--port", "8501", "--no-browser"]
