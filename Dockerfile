FROM python:3.11-slim AS build
WORKDIR /source
COPY . .
RUN python -m venv /opt/tenfold && /opt/tenfold/bin/pip install --no-cache-dir --constraint constraints.txt .

FROM python:3.11-slim
COPY --from=build /opt/tenfold /opt/tenfold
RUN useradd --uid 1000 --home-dir /var/lib/tenfold tenfold \
    && install --directory --owner tenfold --mode 700 /var/lib/tenfold
ENV PATH=/opt/tenfold/bin:$PATH \
    PYTHONUNBUFFERED=1 \
    TENFOLD_HOME=/var/lib/tenfold \
    NUMBA_CACHE_DIR=/var/lib/tenfold/kernels
USER tenfold
WORKDIR /var/lib/tenfold
EXPOSE 8000
ENTRYPOINT ["tenfold"]
CMD ["web", "--bind", "0.0.0.0:8000"]
