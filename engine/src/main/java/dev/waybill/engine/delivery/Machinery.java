package dev.waybill.engine.delivery;

import dev.waybill.engine.effects.Effects;
import dev.waybill.engine.protection.Payloads;
import dev.waybill.engine.store.Store;
import java.time.InstantSource;

/** What every consumer of one engine works with. */
public record Machinery(Store store, Payloads payloads, Effects effects, Failures failures, InstantSource clock) {}
