package dev.waybill.engine.protection;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import dev.waybill.api.admin.Keys;
import dev.waybill.engine.audit.Audit;
import dev.waybill.engine.protection.Enrolment.Source;
import dev.waybill.engine.store.Batch;
import dev.waybill.engine.store.Store;
import dev.waybill.security.Principal;
import dev.waybill.security.keys.Authority;
import dev.waybill.security.keys.CertifiedKey;
import dev.waybill.security.keys.Imported;
import java.security.PrivateKey;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Whose each certificate is, and which private keys the engine holds. Read from the store at first need. Thread-safe. */
final class Enrolments {
    private static final Comparator<Enrolment> NEWEST_FIRST = Comparator.comparing(Enrolment::notBefore)
            .thenComparing(Enrolment::notAfter)
            .reversed();

    /** An issued certificate is renewed in the last tenth of its life. */
    private static final int RENEWAL_SHARE = 10;

    private record View(
            Map<String, Enrolment> byFingerprint, Map<String, List<Enrolment>> byPrincipal, Set<String> keyNames) {}

    private final Store store;
    private final KeyRing ring;
    private final StoredEnrolments stored;
    private final InstantSource clock;
    private volatile @Nullable View view;

    Enrolments(Store store, KeyRing ring, Audit audit, InstantSource clock) {
        this.store = store;
        this.ring = ring;
        this.clock = clock;
        stored = new StoredEnrolments(store, ring, audit);
    }

    static String fold(String principal) {
        return principal.toLowerCase(Locale.ROOT);
    }

    Collection<Enrolment> all() {
        return view().byFingerprint().values();
    }

    @Nullable
    Enrolment find(String fingerprint) {
        return view().byFingerprint().get(fingerprint);
    }

    /** Newest first. */
    List<Enrolment> of(String principal) {
        return view().byPrincipal().getOrDefault(fold(principal), List.of());
    }

    boolean isHeld(Enrolment enrolment) {
        return enrolment.source() != Source.CERTIFICATE_ONLY
                && view().keyNames().contains(enrolment.keyName());
    }

    CertifiedKey privateKey(Enrolment held) {
        return ring.present(ring.file().certifiedKey(held.keyName()), held.keyName());
    }

    /** The principal's certificates that can be used now, newest first. A program that needs one is issued one. */
    List<Enrolment> usable(Principal principal, Predicate<Enrolment> suits) {
        List<Enrolment> usable = active(principal, suits);
        if (!isDueAKey(principal, usable)) {
            return usable;
        }
        synchronized (this) {
            if (isDueAKey(principal, active(principal, suits))) {
                issue(principal, Keys.DEFAULT_VALIDITY, Principal.OWNER);
            }
            return active(principal, suits);
        }
    }

    synchronized Enrolment issue(Principal holder, Duration validity, Principal by) {
        String name = fold(holder.name());
        CertifiedKey key = Authority.issue(ring.authority(), name, clock.instant(), validity);
        return write(Enrolment.of(name, key.certificate(), Source.ISSUED), key.privateKey(), by, "key.issue");
    }

    /** Importing one again changes nothing, unless its private key now comes with it. */
    synchronized Enrolment enrol(Principal holder, Imported imported, Principal by) {
        Source source = imported.privateKey() == null ? Source.CERTIFICATE_ONLY : Source.IMPORTED_WITH_KEY;
        Enrolment enrolment = Enrolment.of(fold(holder.name()), imported.certificate(), source);
        Enrolment known = find(enrolment.fingerprint());
        for (Enrolment other : all()) {
            if (other.sharesKeyWith(enrolment) && !other.principal().equals(enrolment.principal())) {
                throw new WaybillException(ErrorCode.CONFLICT, "That key is enrolled to '" + other.principal() + "'");
            } else if (other.sharesKeyWith(enrolment) && other.compromisedSince() != null) {
                throw new WaybillException(ErrorCode.CONFLICT, "That key is marked as compromised");
            }
        }
        if (known != null) {
            return imported.privateKey() == null || isHeld(known)
                    ? known
                    : write(known.with(source, known.retired(), null), imported.privateKey(), by, "key.import");
        }
        if (clock.instant().isAfter(enrolment.notAfter())) {
            throw new WaybillException(ErrorCode.INVALID_SETTING, "The certificate expired at " + enrolment.notAfter());
        }
        if (!enrolment.maySign() && !enrolment.mayReceive()) {
            throw new WaybillException(
                    ErrorCode.INVALID_SETTING, "The certificate's key usage allows neither signing nor encryption");
        }
        return write(enrolment, imported.privateKey(), by, "key.import");
    }

    /** Changes each enrolment that fits. */
    synchronized void amend(Predicate<Enrolment> which, UnaryOperator<Enrolment> change, Principal by, String action) {
        for (Enrolment enrolment : all()) {
            if (which.test(enrolment) && !change.apply(enrolment).equals(enrolment)) {
                write(change.apply(enrolment), null, by, action);
            }
        }
    }

    private List<Enrolment> active(Principal principal, Predicate<Enrolment> suits) {
        Instant now = clock.instant();
        return of(principal.name()).stream()
                .filter(one -> one.isActive(now) && suits.test(one))
                .filter(one -> one.source() == Source.CERTIFICATE_ONLY || isHeld(one))
                .toList();
    }

    /** A program that keeps its key to itself must not be given one that the engine holds. */
    private boolean isDueAKey(Principal principal, List<Enrolment> usable) {
        return principal.isProgram()
                && usable.stream().allMatch(this::isNearItsEnd)
                && of(principal.name()).stream()
                        .noneMatch(one -> one.source() == Source.CERTIFICATE_ONLY && !one.retired());
    }

    private boolean isNearItsEnd(Enrolment enrolment) {
        Duration life = Duration.between(enrolment.notBefore(), enrolment.notAfter());
        return enrolment.source() == Source.ISSUED
                && clock.instant().plus(life.dividedBy(RENEWAL_SHARE)).isAfter(enrolment.notAfter());
    }

    private Enrolment write(Enrolment enrolment, @Nullable PrivateKey key, Principal by, String action) {
        Map<String, Enrolment> next = new HashMap<>(view().byFingerprint());
        Batch batch = stored.change(enrolment, by, action);
        if (key == null) {
            store.commit(batch).await();
        } else {
            ring.file().add(enrolment.keyName(), new CertifiedKey(key, enrolment.certificate()));
            ring.name(enrolment.keyName(), enrolment.keyName(), batch);
        }
        next.put(enrolment.fingerprint(), enrolment);
        view = viewOf(next.values());
        return enrolment;
    }

    private View view() {
        View known = view;
        return known != null ? known : load();
    }

    private synchronized View load() {
        View loaded = view;
        if (loaded == null) {
            loaded = viewOf(stored.load());
            view = loaded;
        }
        return loaded;
    }

    private View viewOf(Collection<Enrolment> enrolments) {
        Set<String> keyNames = new HashSet<>();
        ring.named().forEach(key -> keyNames.add(key.name()));
        return new View(
                enrolments.stream().collect(Collectors.toMap(Enrolment::fingerprint, one -> one, (one, copy) -> one)),
                enrolments.stream().sorted(NEWEST_FIRST).collect(Collectors.groupingBy(Enrolment::principal)),
                keyNames);
    }
}
