package dev.waybill.engine.effects;

import dev.waybill.engine.audit.Traffic;
import dev.waybill.engine.catalogue.Catalogue;
import dev.waybill.engine.catalogue.NodeSettings;
import dev.waybill.engine.protection.Payloads;
import dev.waybill.engine.store.Store;
import java.time.InstantSource;

/** This package's parts, joined. */
public record Effects(
        Traffic traffic,
        History history,
        FailedAttempts attempts,
        ReceiptMaker receipts,
        Journals journals,
        Burial burial) {
    public static Effects of(
            Store store,
            Catalogue catalogue,
            Payloads payloads,
            Traffic traffic,
            NodeSettings node,
            InstantSource clock) {
        var history = new History(store, catalogue, payloads, clock);
        return new Effects(
                traffic,
                history,
                new FailedAttempts(store, payloads, history, clock),
                new ReceiptMaker(store, catalogue, payloads, traffic, history, clock),
                new Journals(store, catalogue, payloads, node, clock),
                new Burial(catalogue, payloads, traffic, history, clock));
    }
}
