# One image for every node. scripts/cluster gathers the context, so the build only copies.
# The base needs Java 8 at JAVA_HOME, bash, procps and util-linux.
ARG BASE=eclipse-temurin:8-jre
FROM ${BASE}

ENV HADOOP_HOME=/opt/hadoop \
    HADOOP_USER_NAME=hadoop \
    HADOOP_OPTS="-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Xverify:none -Xmx512m" \
    LC_ALL=C.UTF-8 \
    PATH=/opt/hadoop/bin:${PATH}

COPY hadoop /opt/hadoop
COPY bin /usr/local/bin
COPY site /opt/hadoop/etc/hadoop

ENTRYPOINT ["cluster-node"]
