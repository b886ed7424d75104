//go:build cluster

package test

// This file runs on a secured cluster, with a real KDC.

import (
	"encoding/base64"
	"encoding/hex"
	"strings"
	"testing"

	"github.com/jcmturner/gokrb5/v8/credentials"
)

// after runs a command on an edge node that has first run a line of shell.
func after(line string, command []string) []string {
	return append([]string{"bash", "-ec", line + `; exec "$@"`, "bash"}, command...)
}

const logIn = "kinit -k -t /keys/analyst.keytab analyst"

func TestKerberos(t *testing.T) {
	s := otherCluster(t, "--kerberos")
	data := s.paper(20_000)
	t.Run("fit and predict", func(t *testing.T) { s.in(t).fitsAndKeepsSecrets(data) })
	t.Run("no usable ticket", func(t *testing.T) {
		s := s.in(t)
		for line, want := range map[string]string{
			"kdestroy":                               "there is no ticket in /tmp/krb5cc_",
			logIn + " -l 2s; sleep 3":                "the Kerberos ticket of analyst@GEVREG.TEST expired at",
			"export KRB5CCNAME=KEYRING:persistent:0": "export KRB5CCNAME=FILE:",
			"truncate --size 100 /tmp/krb5cc_*":      "it is not a ticket cache",
		} {
			s.refused(s.try(after(line, fit(data, "none"))...), want, "kinit")
			s.refused(s.try(after(line, onHadoop(fit("paper.csv", "none")))...), want, "kinit")
		}
		s.absent("none")
	})
	t.Run("ticket expires between jobs", func(t *testing.T) {
		s := s.in(t)
		r := s.try(after(logIn+" -l 20s", onHadoop(fit(data, "none", "--method", "consensus", "--shards", "2")))...)
		s.refused(r, "job 1 (profile): job_", "expired at")
		s.leftNothing()
	})
	t.Run("site files that disagree", func(t *testing.T) {
		s := s.in(t)
		const edit = `cp -R "$HADOOP_HOME/etc/hadoop" /tmp/site; export HADOOP_CONF_DIR=/tmp/site; sed -i /tmp/site/kerberos.xml -e `
		for script, want := range map[string]string{
			"/rpc.protection/d":                  "it offers privacy, which hadoop.rpc.protection does not list",
			"/pattern/d -e s/hadoop._HOST/nn/":   "it calls itself hadoop/master",
			"s/_HOST@GEVREG.TEST/_HOST@NO.TEST/": "the KDC gave analyst@GEVREG.TEST no ticket for hadoop/master@NO.TEST",
			"/security.authentication/d":         "needs Kerberos",
		} {
			s.refused(s.try(after(edit+script, fit(data, "none"))...), want)
		}
	})
	t.Run("a task uses its token", func(t *testing.T) { s.in(t).taskUsesHDFS("analyst") })
	for _, settings := range []string{
		"dfs.data.transfer.protection=authentication",
		"hadoop.rpc.protection=integrity dfs.data.transfer.protection=integrity",
		"hadoop.rpc.protection=authentication,privacy dfs.data.transfer.protection=privacy,authentication",
		"hadoop.rpc.protection=privacy dfs.encrypt.data.transfer=true",
	} {
		t.Run(settings, func(t *testing.T) {
			s := s.in(t)
			s.buildClient()
			hash := s.severalBlocks()
			if r := s.run(append([]string{"bash", s.fixture("protection.sh")}, strings.Fields(settings)...)...); strings.Count(r.stdout, hash) != 3 {
				t.Errorf("want the hash %s three times:\n%s%s", hash, r.stdout, r.stderr)
			}
		})
	}
}

// fitsAndKeepsSecrets keeps the ticket and krb5.conf where only the environment says.
func (s session) fitsAndKeepsSecrets(data string) {
	s.run("bash", "-ec", "cp -L /etc/krb5.conf .; "+logIn+" -c ticket")
	const elsewhere = "kdestroy; export KRB5CCNAME=ticket KRB5_CONFIG=none.conf:krb5.conf"
	out := s.home + "/fit"
	fitted := s.run(after(elsewhere, onHadoop(fit(data, out, vague...), "--splits", "2"))...)
	s.Log(fitted.stderr)
	s.agrees(s.run("hdfs", "dfs", "-cat", out+"/summary.csv").stdout, s.reference(data), monteCarlo)
	predict := []string{"gevreg", "predict", "--fit", out, "--data", data}
	scored := s.run(after(elsewhere, onHadoop(predict, "--splits", "2"))...)
	if scored.stdout != s.run(predict...).stdout || strings.Count(scored.stdout, "\n") != 20_001 {
		s.Error("the predictions differ from the local engine's")
	}
	s.leftNothing()

	places := map[string]string{
		"the driver's log":        fitted.stderr + scored.stderr,
		"the fit":                 s.run("hdfs", "dfs", "-cat", out+"/*").stdout,
		"the jobs' configuration": s.run("bash", "-ec", `kinit -k -t /keys/hadoop.keytab hadoop/edge; hdfs dfs -cat $(hdfs dfs -ls -C -R /history | grep xml$)`).stdout,
		"the tasks' logs":         s.run("yarn", "logs", "-applicationId", strings.Replace(jobs(fitted)[0], "job", "application", 1)).stdout,
	}
	if !strings.Contains(places["the jobs' configuration"], "gevmap") || !strings.Contains(places["the tasks' logs"], "gevmap") {
		s.Error("the jobs' configuration or logs were not found")
	}
	cache, err := credentials.LoadCCache(s.folder + "/ticket")
	s.check(err)
	granting := cache.GetEntries()[0]
	for place, text := range places {
		for _, secret := range [][]byte{granting.Key.KeyValue[:30], granting.Ticket[len(granting.Ticket)-30:]} {
			for _, spelling := range []string{string(secret), hex.EncodeToString(secret), base64.StdEncoding.EncodeToString(secret)} {
				if strings.Contains(text, spelling) {
					s.Errorf("the ticket or its key is in %s", place)
				}
			}
		}
	}
}
