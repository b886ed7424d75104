<?xml version="1.0"?>
<!-- What scripts/cluster adds to secure the cluster. Each site file includes it, since
     Hadoop reads a service's defaults after core-site.xml. -->
<configuration>
  <property><name>hadoop.security.authentication</name><value>kerberos</value></property>
  <property><name>hadoop.rpc.protection</name><value>privacy</value></property>
  <property><name>dfs.data.transfer.protection</name><value>privacy</value></property>
  <property><name>dfs.encrypt.data.transfer.cipher.suites</name><value>AES/CTR/NoPadding</value></property>
  <property><name>dfs.block.access.token.enable</name><value>true</value></property>
  <!-- Otherwise a DataNode wants certificates for its web pages. -->
  <property><name>ignore.secure.ports.for.testing</name><value>true</value></property>

  <property><name>gevreg.daemon</name><value>hadoop/_HOST@GEVREG.TEST</value></property>
  <property><name>gevreg.keytab</name><value>/keys/hadoop.keytab</value></property>
  <property><name>dfs.namenode.kerberos.principal</name><value>${gevreg.daemon}</value></property>
  <property><name>dfs.namenode.keytab.file</name><value>${gevreg.keytab}</value></property>
  <property><name>dfs.datanode.kerberos.principal</name><value>${gevreg.daemon}</value></property>
  <property><name>dfs.datanode.keytab.file</name><value>${gevreg.keytab}</value></property>
  <property><name>dfs.web.authentication.kerberos.principal</name><value>HTTP/_HOST@GEVREG.TEST</value></property>
  <property><name>dfs.web.authentication.kerberos.keytab</name><value>${gevreg.keytab}</value></property>
  <property><name>yarn.resourcemanager.principal</name><value>${gevreg.daemon}</value></property>
  <property><name>yarn.resourcemanager.keytab</name><value>${gevreg.keytab}</value></property>
  <property><name>yarn.nodemanager.principal</name><value>${gevreg.daemon}</value></property>
  <property><name>yarn.nodemanager.keytab</name><value>${gevreg.keytab}</value></property>
  <property><name>mapreduce.jobhistory.principal</name><value>${gevreg.daemon}</value></property>
  <property><name>mapreduce.jobhistory.keytab</name><value>${gevreg.keytab}</value></property>
  <!-- Java fills in _HOST by reverse DNS, and Docker's does not give back the nodes' names. -->
  <property><name>dfs.namenode.kerberos.principal.pattern</name><value>hadoop/*</value></property>
  <property><name>yarn.resourcemanager.principal.pattern</name><value>hadoop/*</value></property>
  <property><name>mapreduce.jobhistory.principal.pattern</name><value>hadoop/*</value></property>

  <!-- The usual folder belongs to the history server, and the user is not HDFS's superuser here. -->
  <property><name>yarn.app.mapreduce.am.staging-dir</name><value>/user</value></property>
  <property><name>mapreduce.jobhistory.intermediate-done-dir</name><value>/history/new</value></property>
  <property><name>mapreduce.jobhistory.done-dir</name><value>/history/done</value></property>
</configuration>
