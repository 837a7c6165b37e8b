package dev.waybill.engine.propagation;

import java.time.Instant;

/** Why a subscriber's messages do not move, and when that was last found. */
public record Holdup(String reason, Instant at) {}
