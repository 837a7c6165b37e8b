package dev.waybill.engine;

import javax.transaction.xa.Xid;

/** A transaction manager's xid, with bytes that no text encoding would keep. */
public record TestXid(int number) implements Xid {
    @Override
    public int getFormatId() {
        return -7;
    }

    @Override
    public byte[] getGlobalTransactionId() {
        return new byte[] {0, -1, ':', (byte) number};
    }

    @Override
    public byte[] getBranchQualifier() {
        return new byte[0];
    }
}
