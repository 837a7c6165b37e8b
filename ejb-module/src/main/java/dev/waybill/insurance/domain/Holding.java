package dev.waybill.insurance.domain;

import org.jspecify.annotations.Nullable;

/** What a host holds for a member, and the version of the order that put it there. Only health has a plan. */
public record Holding(
        long version, Address address, @Nullable String plan) {}
