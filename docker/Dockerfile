# The HTTP service. Build from the top of the checkout: docker build -f docker/Dockerfile .
FROM python:3.15-slim AS build
RUN python -m venv /opt/venv
COPY . /src
WORKDIR /src
RUN /opt/venv/bin/pip install --no-cache-dir ".[serve]"

FROM python:3.15-slim
RUN useradd --create-home --uid 10001 app
COPY --from=build /opt/venv /opt/venv
# Numba caches compiled code beside the source by default, where this user cannot write.
ENV PATH=/opt/venv/bin:$PATH \
    NUMBA_CACHE_DIR=/home/app/numba \
    PYTHONUNBUFFERED=1
USER 10001
WORKDIR /home/app
EXPOSE 8000
ENTRYPOINT ["grouprec-graph"]
CMD ["serve", "--host", "0.0.0.0", "--port", "8000"]
