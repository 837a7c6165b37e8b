package dev.waybill.benchmarks.mdb;

import dev.waybill.benchmarks.mdb.deployed.ConsumingMdb;
import dev.waybill.benchmarks.mdb.deployed.InjectedSendingMdb;
import dev.waybill.benchmarks.mdb.deployed.InsertingMdb;
import dev.waybill.benchmarks.mdb.deployed.SendingMdb;

/** What the MDB does in each transaction, and the tuning with which Artemis was quickest at that. */
enum Shape {
    CONSUME("Consume", ConsumingMdb.class, "NIO:0:1048576"),
    SEND("Consume and send", SendingMdb.class, "NIO:0:1048576"),
    INJECTED("Consume and send, injected context", InjectedSendingMdb.class, "NIO:0:1048576"),
    DATABASE("Consume and insert, XA", InsertingMdb.class, "NIO:20000:1048576");

    final String label;
    final Class<? extends ConsumingMdb> bean;
    final String artemisTuning;

    Shape(String label, Class<? extends ConsumingMdb> bean, String artemisTuning) {
        this.label = label;
        this.bean = bean;
        this.artemisTuning = artemisTuning;
    }

    boolean sends() {
        return SendingMdb.class.isAssignableFrom(bean);
    }
}
