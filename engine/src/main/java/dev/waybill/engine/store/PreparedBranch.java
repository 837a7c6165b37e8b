package dev.waybill.engine.store;

/**
 * A prepared XA branch.
 *
 * @param owner the node whose transaction manager will decide it
 */
public record PreparedBranch(String id, String owner) {}
