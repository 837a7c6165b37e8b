package dev.waybill.insurance.web.auth;

import dev.waybill.insurance.service.Directory;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.security.enterprise.credential.Credential;
import jakarta.security.enterprise.credential.UsernamePasswordCredential;
import jakarta.security.enterprise.identitystore.CredentialValidationResult;
import jakarta.security.enterprise.identitystore.IdentityStore;

/** Offers Waybill's users to Jakarta Security. */
@ApplicationScoped
public class WaybillIdentityStore implements IdentityStore {
    @Inject
    private Directory directory;

    @Override
    public CredentialValidationResult validate(Credential credential) {
        if (!(credential instanceof UsernamePasswordCredential login)) {
            return CredentialValidationResult.NOT_VALIDATED_RESULT;
        }
        return directory
                .authenticate(login.getCaller(), login.getPassword().getValue())
                .map(caller -> new CredentialValidationResult(caller.name(), caller.roles()))
                .orElse(CredentialValidationResult.INVALID_RESULT);
    }
}
