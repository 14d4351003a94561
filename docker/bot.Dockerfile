# The image that bots run in. uno-arena builds it when it is missing or stale. By hand:
#   docker build -f docker/bot.Dockerfile .
# BASE is any image with python3 (3.11 or newer), and either pip or numpy. It needs no shell.
ARG BASE=python:3.11-slim
FROM ${BASE}

# Slow, so it comes before the code and stays cached when that changes.
ARG NUMPY=numpy
COPY sandbox/backends/docker/prepare_image.py /opt/prepare_image.py
RUN ["python3", "/opt/prepare_image.py"]

COPY arena /opt/uno-arena/arena
COPY sandbox/__init__.py sandbox/frames.py /opt/uno-arena/sandbox/
COPY sandbox/runner /opt/uno-arena/sandbox/runner
RUN ["python3", "-m", "compileall", "-q", "/opt/uno-arena"]

LABEL uno-arena.image=bot
USER 65534:65534
