package driver

import (
	corev1 "k8s.io/api/core/v1"
	toolscache "k8s.io/client-go/tools/cache"
	"k8s.io/utils/lru"
	"sigs.k8s.io/controller-runtime/pkg/cache"
)

// These bound the texts that are shared, and so the memory that the list of them can hold on to.
const (
	minSharedText, maxSharedText = 128, 32 << 10
	sharedTexts                  = 512
)

// CacheTransform returns a value for a manager's Cache.DefaultTransform. It drops managed fields, and lets
// ConfigMaps share the memory of equal files, so that the cache holds an engine's scripts once and not for each cluster.
func CacheTransform() toolscache.TransformFunc {
	strip, texts := cache.TransformStripManagedFields(), lru.New(sharedTexts)
	return func(obj any) (any, error) {
		if files, ok := obj.(*corev1.ConfigMap); ok {
			shareTexts(files.Data, texts)
		}
		return strip(obj)
	}
}

func shareTexts(data map[string]string, texts *lru.Cache) {
	for name, text := range data {
		if len(text) < minSharedText || len(text) > maxSharedText {
			continue
		}
		if same, known := texts.Get(text); known {
			data[name] = same.(string)
		} else {
			texts.Add(text, text)
		}
	}
}
