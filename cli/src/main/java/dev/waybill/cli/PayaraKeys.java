package dev.waybill.cli;

import dev.waybill.tls.TlsFailure;
import dev.waybill.tls.TlsIdentity;
import java.security.KeyStore;
import java.security.Provider;
import java.security.Security;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.KeyManagerFactorySpi;
import javax.net.ssl.ManagerFactoryParameters;
import org.jspecify.annotations.Nullable;

/**
 * Offers the server's key to this JVM as a key manager algorithm. Payara would otherwise need the key in a file of the data
 * folder, and that file's password in its configuration.
 */
final class PayaraKeys {
    /** Payara's own name for its certificate. Its listener asks the key manager for that. */
    private static final String ALIAS = "s1as";

    private static final String ALGORITHM = "Waybill";

    private PayaraKeys() {}

    /** Returns the algorithm's name. */
    static String install(TlsIdentity identity) throws StartFailure {
        try {
            Security.addProvider(new KeyProvider(identity.keyManagers(ALIAS)));
            return ALGORITHM;
        } catch (TlsFailure e) {
            throw new StartFailure(String.valueOf(e.getMessage()), e);
        }
    }

    @SuppressWarnings("serial") // It is never serialized.
    private static final class KeyProvider extends Provider {
        KeyProvider(KeyManagerFactory factory) {
            super(ALGORITHM, "1", "The key of waybill serve's listener");
            putService(new Service(this, "KeyManagerFactory", ALGORITHM, Managers.class.getName(), null, null) {
                @Override
                public Object newInstance(@Nullable Object parameter) {
                    return new Managers(factory);
                }
            });
        }
    }

    /** Ignores the key store that it is given, which is Payara's stock one. */
    private static final class Managers extends KeyManagerFactorySpi {
        private final KeyManagerFactory factory;

        Managers(KeyManagerFactory factory) {
            this.factory = factory;
        }

        @Override
        protected void engineInit(KeyStore stock, char[] password) {}

        @Override
        protected void engineInit(ManagerFactoryParameters parameters) {}

        @Override
        protected KeyManager[] engineGetKeyManagers() {
            return factory.getKeyManagers();
        }
    }
}
