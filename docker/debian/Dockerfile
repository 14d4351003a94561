# PostgreSQL and Redis from Debian's packages. They take the settings that compose.yaml gives
# the official images, so either kind can be used. See the build script beside this file.
ARG BASE=uno-arena-debian

FROM ${BASE} AS postgres
ENV PATH=/usr/lib/postgresql/15/bin:$PATH PGDATA=/var/lib/postgresql/data LANG=C.UTF-8
RUN install --directory --owner postgres --mode 700 $PGDATA
COPY start-postgres /usr/local/bin/
USER postgres
STOPSIGNAL SIGINT
ENTRYPOINT ["start-postgres"]
CMD ["postgres"]

FROM ${BASE} AS redis
USER redis
CMD ["redis-server"]
