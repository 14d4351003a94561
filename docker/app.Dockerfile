# The site, the scheduler and the workers. Build it from the repository's root:
#   docker build --file docker/app.Dockerfile --tag uno-arena .
# BASE is any image with Python 3.11 or newer and its venv module. The simulation kernel also needs
# Python's headers. Where there is no C compiler, the first stage fetches Zig's.
ARG BASE=python:3.13-slim

FROM ${BASE} AS build
# With PIP_NO_INDEX=1, packages come only from dist/wheels. See docker/debian/build.
ARG PIP_NO_INDEX=0
ENV PIP_CONSTRAINT=constraints.txt PIP_BUILD_CONSTRAINT=constraints.txt
WORKDIR /source
COPY . .
RUN python3 -m venv /opt/uno-arena \
    && /opt/uno-arena/bin/pip install --no-cache-dir --find-links dist/wheels .
# The packages that leagues may let bots import, written as in UNO_ARENA_BOT_PACKAGES.
ARG BOT_PACKAGES=
RUN names=$(/opt/uno-arena/bin/python -c \
        'import os, sandbox.packages as p; print(*{*p.read_setting(os.getenv("BOT_PACKAGES", ""))} - {*p.USUAL})') \
    && /opt/uno-arena/bin/pip install --no-cache-dir --find-links dist/wheels numpy $names

FROM ${BASE}
RUN useradd --uid 10001 --no-create-home --home-dir /data uno \
    && install --directory --owner uno --mode 700 /data
COPY --from=build /opt/uno-arena /opt/uno-arena
ENV PATH=/opt/uno-arena/bin:$PATH PYTHONUNBUFFERED=1 \
    DJANGO_SETTINGS_MODULE=uno_arena.settings UNO_ARENA_DATA=/data
USER uno
WORKDIR /data
EXPOSE 8000
CMD ["uno-arena", "--help"]
