package dev.waybill.benchmarks.mdb.deployed;

/** What the benchmark, its descriptors and its beans must agree on. */
public final class Names {
    public static final String BACKLOG = "backlog";
    static final String SENT = "sent";
    public static final String FACTORY = "java:app/jms/measured";
    public static final String DATA_SOURCE = "jdbc/measured";

    private Names() {}
}
