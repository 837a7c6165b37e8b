package dev.waybill.benchmarks.mdb;

import picocli.CommandLine.TypeConversionException;

/** Whose adapter feeds the MDB: {@code waybill}, {@code artemis}, or that with a tuning after a colon. */
record Provider(String name) {
    static Provider parse(String name) {
        if (!name.matches("waybill|artemis(:(NIO|MAPPED|ASYNCIO):\\d+:-?\\d+)?")) {
            throw new TypeConversionException("'" + name + "' is not waybill, artemis or artemis:JOURNAL:NANOS:BYTES");
        }
        return new Provider(name);
    }

    boolean isWaybill() {
        return name.equals("waybill");
    }

    String adapter() {
        return isWaybill() ? "waybill" : "artemis";
    }

    String artemisTuning(Shape shape) {
        return name.contains(":") ? name.substring(name.indexOf(':') + 1) : shape.artemisTuning;
    }
}
