# One image for every node. scripts/cluster gathers the context, so the build only copies,
# unless it must add Kerberos to a base that lacks it.
# The base needs Java 8 at JAVA_HOME, bash, procps and util-linux.
ARG BASE=eclipse-temurin:8-jre
FROM ${BASE}

ARG KERBEROS
RUN [ -z "$KERBEROS" ] || command -v kadmin.local || { apt-get update && \
    DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends krb5-kdc krb5-admin-server krb5-user; }

ENV HADOOP_HOME=/opt/hadoop \
    HADOOP_USER_NAME=hadoop \
    HADOOP_OPTS="-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Xverify:none -Xmx512m" \
    LC_ALL=C.UTF-8 \
    PATH=/opt/hadoop/bin:${PATH}

COPY hadoop /opt/hadoop
COPY bin /usr/local/bin
COPY site /opt/hadoop/etc/hadoop

ENTRYPOINT ["cluster-node"]
