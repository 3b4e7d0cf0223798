package main

import (
	"bytes"
	"context"
	"crypto"
	"crypto/rand"
	"crypto/rsa"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"runtime/pprof"
	"strings"

	"duegate/internal/sandbox"
	"duegate/internal/store"
	"duegate/internal/store/sqlite"
)

// handlerFloor times a cached skip in the handler, turn about with the three things that it cannot do without.
func (b *bench) handlerFloor() error {
	db, err := sqlite.Open(b.database("floor"))
	if err != nil {
		return err
	}
	defer db.Close()
	s, err := newSteady(db)
	if err != nil {
		return err
	}
	defer s.Close()
	doc, err := s.document()
	if err != nil {
		return err
	}
	run := s.repo.Start(sandbox.Spec{})
	checkSignature, err := bareSignatureCheck([]byte(run.Token()))
	if err != nil {
		return err
	}
	body, _ := json.Marshal(weekly)
	requests := make([]*http.Request, 10_000)
	for i := range requests {
		requests[i] = httptest.NewRequest(http.MethodPost, "/v1/decide", bytes.NewReader(body))
		requests[i].Header.Set("Authorization", "Bearer "+run.Token())
	}

	if b.profile != "" {
		file, err := os.Create(b.profile)
		if err != nil {
			return err
		}
		defer file.Close()
		if err := pprof.StartCPUProfile(file); err != nil {
			return err
		}
		defer pprof.StopCPUProfile()
	}
	var floor, handler, signature, wholeToken samples
	for _, request := range requests {
		reply := httptest.NewRecorder()
		_ = handler.time(func() error { s.Handler.ServeHTTP(reply, request); return nil })
		if !bytes.Contains(reply.Body.Bytes(), []byte(`"source":"cache"`)) {
			return fmt.Errorf("not a cached skip: %s", reply.Body)
		}
		if err := floor.time(func() error {
			read, err := db.Get(context.Background(), doc.Key)
			if err != nil {
				return err
			}
			if err := signature.time(checkSignature); err != nil {
				return err
			}
			return db.Commit(context.Background(), store.Write{Document: read})
		}); err != nil {
			return err
		}
		if err := wholeToken.time(func() error {
			_, err := s.Handler.Verifier.Verify(context.Background(), strings.TrimPrefix(request.Header.Get("Authorization"), "Bearer "))
			return err
		}); err != nil {
			return err
		}
	}
	times := ratio(handler.median(), floor.median())
	b.target(times <= 2, "a cached skip on a record of %d bytes: %s in the handler, %.2f times its floor of %s (target 2)",
		len(doc.Body), ms(handler.median()), times, ms(floor.median()))
	withClaims := floor.median() - signature.median() + wholeToken.median()
	fmt.Printf("         with go-oidc's whole check of the token in place of the bare signature, %.2f times a floor of %s\n",
		ratio(handler.median(), withClaims), ms(withClaims))
	return nil
}

// bareSignatureCheck is RS256 and nothing else: no decoding, and no claims.
func bareSignatureCheck(message []byte) (func() error, error) {
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	if err != nil {
		return nil, err
	}
	digest := sha256.Sum256(message)
	signature, err := rsa.SignPKCS1v15(nil, key, crypto.SHA256, digest[:])
	return func() error {
		digest := sha256.Sum256(message)
		return rsa.VerifyPKCS1v15(&key.PublicKey, crypto.SHA256, digest[:], signature)
	}, err
}
