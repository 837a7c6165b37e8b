#!/bin/sh
# Measures what encryption, signing and audit cost. Usage: scripts/protection-cost.sh [FOLDER [ROUNDS]]
# FOLDER is on the disk to measure; the store that is made there is deleted afterwards.
set -eu

folder=$(cd "${1:-.}" && pwd)
cd "$(dirname "$(readlink -f "$0")")/.."
# shellcheck source=scripts/toolchain.sh
. scripts/toolchain.sh

mvn -B -ntp -q -pl jms -am -DskipTests package dependency:build-classpath -Dmdep.outputFile=target/classpath.txt
exec "${JAVA_HOME:+$JAVA_HOME/bin/}java" -cp "jms/target/test-classes:jms/target/classes:$(cat jms/target/classpath.txt)" \
    dev.waybill.jms.ProtectionCost "$folder" "${2:-11}"
