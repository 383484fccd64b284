# Untested: see "Docker" in docs/hosting.md.
FROM python:3.11-slim AS build
COPY . /source
RUN python -m venv /opt/hexmarshal \
 && /opt/hexmarshal/bin/pip install --no-cache-dir -c /source/constraints.txt /source

FROM python:3.11-slim
COPY --from=build /opt/hexmarshal /opt/hexmarshal
RUN useradd --uid 10001 --user-group --no-create-home hexmarshal \
 && install -d -o hexmarshal -g hexmarshal -m 0700 /data
USER hexmarshal
WORKDIR /data
VOLUME /data
ENV PATH=/opt/hexmarshal/bin:$PATH HEXMARSHAL_DB=/data/hexmarshal.db
ENTRYPOINT ["hexmarshal"]
CMD ["run"]
