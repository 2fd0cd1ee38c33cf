FROM python:3.11-slim-bookworm AS build
# python-ldap and gssapi have no wheels.
RUN apt-get update \
    && apt-get install -y --no-install-recommends gcc libc6-dev libkrb5-dev libldap2-dev libsasl2-dev
WORKDIR /source
COPY pyproject.toml README.md LICENSE ./
COPY grading grading
COPY cies_app cies_app
RUN python -m venv /opt/cies && /opt/cies/bin/pip install --no-cache-dir ".[cluster,kerberos,lti]"

FROM python:3.11-slim-bookworm
RUN apt-get update \
    && apt-get install -y --no-install-recommends libgssapi-krb5-2 libldap-2.5-0 libldap-common libsasl2-2 \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --create-home --uid 1000 cies \
    && install -d -o cies -m 700 /data /models /backups
COPY --from=build /opt/cies /opt/cies
ENV PATH=/opt/cies/bin:$PATH CIES_DATA=/data CIES_MODELS=/models PYTHONUNBUFFERED=1
USER cies
VOLUME /data /models
EXPOSE 8000
ENTRYPOINT ["cies"]
CMD ["serve", "--host", "0.0.0.0"]
