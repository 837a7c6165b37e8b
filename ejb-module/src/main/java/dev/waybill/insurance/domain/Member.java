package dev.waybill.insurance.domain;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** An insured person. Whoever changes a member, or one of their changes, locks this row first. Mapped in orm.xml. */
public class Member {
    private String id;
    private String name;
    private String phone;
    private boolean demo;

    @SuppressWarnings("UnusedVariable") // Only queries read it.
    private String searchWords;

    // The newest address and plan that both hosts have applied, and the order that carried them.
    private AddressColumns address;
    private String plan;
    private long agreedVersion;

    private long lastVersion;
    private @Nullable String latestChange;

    // What each host last said that it holds.
    private AddressColumns healthAddress;
    private long healthVersion;
    private AddressColumns retirementAddress;
    private long retirementVersion;

    @SuppressWarnings("NullAway.Init") // JPA sets the fields.
    protected Member() {}

    public Member(String id, Details details, boolean demo) {
        this.id = id;
        this.demo = demo;
        name = details.name();
        searchWords = SearchWords.of(id, details.name());
        phone = details.phone();
        plan = details.plan();
        address = new AddressColumns(details.address());
        healthAddress = new AddressColumns(details.address());
        retirementAddress = new AddressColumns(details.address());
    }

    /** What the insurer's records say about a member. */
    public record Details(String name, String phone, String plan, Address address) {}

    /** Takes fresh details from the insurer's records, which both hosts are taken to share. */
    public void update(Details details) {
        boolean moved = !details.address().equals(address()) || !details.plan().equals(plan);
        if (moved && agreedVersion < lastVersion) {
            throw new Denied(
                    Denied.Why.CHANGE_IN_PROGRESS,
                    "Change " + latestChange + " is not finished. Set the address and plan after it is.");
        }
        name = details.name();
        searchWords = SearchWords.of(id, name);
        phone = details.phone();
        if (moved) {
            plan = details.plan();
            address = new AddressColumns(details.address());
            healthAddress = new AddressColumns(details.address());
            retirementAddress = new AddressColumns(details.address());
        }
    }

    /** Numbers the next order above anything that either host is known to hold. */
    long nextVersionFor(String reference) {
        latestChange = reference;
        lastVersion = Math.max(lastVersion, Math.max(healthVersion, retirementVersion)) + 1;
        return lastVersion;
    }

    void hostHolds(Host host, Holding holding) {
        if (host == Host.HEALTH && holding.version() > healthVersion) {
            healthAddress = new AddressColumns(holding.address());
            healthVersion = holding.version();
        } else if (host == Host.RETIREMENT && holding.version() > retirementVersion) {
            retirementAddress = new AddressColumns(holding.address());
            retirementVersion = holding.version();
        }
    }

    void bothHostsApplied(Holding holding) {
        if (holding.version() > agreedVersion) {
            agreedVersion = holding.version();
            address = new AddressColumns(holding.address());
            plan = Objects.requireNonNullElse(holding.plan(), plan);
        }
    }

    Holding agreed() {
        return new Holding(agreedVersion, address(), plan);
    }

    public String id() {
        return id;
    }

    public String name() {
        return name;
    }

    public String phone() {
        return phone;
    }

    public boolean isDemo() {
        return demo;
    }

    public Address address() {
        return address.value();
    }

    public String plan() {
        return plan;
    }

    public Address addressAt(Host host) {
        return (host == Host.HEALTH ? healthAddress : retirementAddress).value();
    }

    /** The reference of the only change that can still have a call-back. */
    public @Nullable String latestChange() {
        return latestChange;
    }
}
