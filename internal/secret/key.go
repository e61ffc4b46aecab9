package secret

import (
	"context"
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
	"errors"
)

// keyName is none that a reference can spell.
func keyName(id string) string { return "key:" + id }

// NewKey makes a key for encryption, which the keychain keeps under the id.
func NewKey(ctx context.Context) (id string, _ cipher.AEAD, err error) {
	id, key := rand.Text(), rand.Text()
	return id, randomNonces(key), keep(ctx, keyName(id), key)
}

// Key returns one that NewKey made. The error wraps ErrNotFound if it is gone.
func Key(ctx context.Context, id string) (cipher.AEAD, error) {
	key, err := get(ctx, keyName(id))
	return randomNonces(key), err
}

// RemoveKey deletes one, if it is there.
func RemoveKey(ctx context.Context, id string) error {
	if err := change(ctx, keyName(id), func() error { return system.Delete(service, keyName(id)) }); !errors.Is(err, ErrNotFound) {
		return err
	}
	return nil
}

func randomNonces(key string) cipher.AEAD {
	// Neither can fail with a key of this size.
	block, _ := aes.NewCipher(keyed(key, "key"))
	aead, _ := cipher.NewGCMWithRandomNonce(block)
	return aead
}
