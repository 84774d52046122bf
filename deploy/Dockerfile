# From the repository's root: docker build -f deploy/Dockerfile -t memory-oracle .
FROM python:3.11-slim AS build
COPY . /src
RUN python -m venv /opt/oracle \
 && /opt/oracle/bin/pip install --no-cache-dir --constraint /src/constraints.txt /src

FROM python:3.11-slim
COPY --from=build /opt/oracle /opt/oracle
# Only /tmp is written to, so the root file system can be read-only.
ENV PATH=/opt/oracle/bin:$PATH \
    MEMORY_ORACLE_HOST=0.0.0.0 \
    MEMORY_ORACLE_CACHE_DIR=/tmp/memory-oracle \
    NUMBA_CACHE_DIR=/tmp/numba
USER 10001:10001
EXPOSE 8000 50051 9108
ENTRYPOINT ["memory-oracle"]
CMD ["serve"]
