FROM python:3.11-slim AS build
RUN pip install --no-cache-dir uv
WORKDIR /source
COPY . .
ENV UV_PROJECT_ENVIRONMENT=/opt/intan
RUN uv sync --frozen --no-editable --no-cache --extra parquet

FROM python:3.11-slim
# libseccomp is for the sandbox of uploaded algorithms; FriBiDi and the fonts are for printed Arabic.
RUN apt-get update \
    && apt-get install -y --no-install-recommends libseccomp2 libfribidi0 fonts-dejavu-core fonts-noto-core \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --create-home intan \
    && install -d -o intan /var/lib/intan
COPY --from=build /opt/intan /opt/intan
ENV PATH=/opt/intan/bin:$PATH INTAN_HOME=/var/lib/intan NUMBA_CACHE_DIR=/var/lib/intan/compiled
USER intan
WORKDIR /var/lib/intan
EXPOSE 8000
CMD ["intan", "serve", "--host", "0.0.0.0"]
