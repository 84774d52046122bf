# From the repository's root: docker build -f deploy/Dockerfile -t memory-oracle .
ARG BASE=docker.io/library/python:3.11-slim

FROM $BASE AS build
COPY . /src
RUN python -m venv /opt/oracle \
 && /opt/oracle/bin/pip install --no-cache-dir --constraint /src/constraints.txt /src \
 && cp /src/deploy/entrypoint /src/deploy/compile_solvers.py /opt/oracle/bin/

FROM $BASE
COPY --from=build /opt/oracle /opt/oracle
# Only /tmp is written to, so the root file system can be read-only.
# Code for a generic processor runs wherever the image does.
ENV PATH=/opt/oracle/bin:$PATH \
    MEMORY_ORACLE_HOST=0.0.0.0 \
    MEMORY_ORACLE_CACHE_DIR=/tmp/memory-oracle \
    NUMBA_CACHE_DIR=/tmp/numba \
    NUMBA_CPU_NAME=generic
# The simulator takes 1.7 times as long without x86's popcnt, which numpy needs too.
# The base has no bytecode for the standard library, and our user could not write any.
RUN python -m compileall -q -j 0 -x 'site-packages|/tests?/' "$(python -c 'import os; print(os.path.dirname(os.__file__))')" \
 && { [ "$(uname -m)" != x86_64 ] || export NUMBA_CPU_FEATURES=+popcnt; } \
 && NUMBA_CACHE_DIR=/opt/oracle/compiled python /opt/oracle/bin/compile_solvers.py \
 && chmod -R a+rX /opt/oracle/compiled
USER 10001:10001
EXPOSE 8000 50051 9108
ENTRYPOINT ["entrypoint"]
CMD ["serve"]
