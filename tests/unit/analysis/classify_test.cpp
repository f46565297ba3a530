#include "analysis/classify.h"

#include <gtest/gtest.h>

namespace tcid::analysis {
namespace {

const config::Analysis kNoRules;

TEST(Classify, ACauseComesFromTheKindOfException) {
  const std::vector<std::pair<std::string_view, std::string_view>> cases{
      {"out_of_memory", "torch.OutOfMemoryError: HIP out of memory. Tried to allocate 2.00 GiB"},
      {"out_of_memory", "RuntimeError: CUDA error: CUBLAS_STATUS_ALLOC_FAILED when calling cublasCreate"},
      {"out_of_memory", "java.lang.OutOfMemoryError: Java heap space"},
      {"network", "huggingface_hub.errors.HfHubHTTPError: 429 Client Error: Too Many Requests for url"},
      {"network", "requests.exceptions.ReadTimeout: HTTPSConnectionPool: Read timed out."},
      {"network", "httpx.ConnectError: [Errno -3] Temporary failure in name resolution"},
      {"import", "ModuleNotFoundError: No module named 'timm'"},
      {"import", "OSError: libnccl.so.2: cannot open shared object file"},
      {"device", "RuntimeError: CUDA error: an illegal memory access was encountered"},
      {"device", "RuntimeError: Expected all tensors to be on the same device, but found cuda:0 and cuda:1"},
      {"device", "AssertionError: Torch not compiled with CUDA enabled"},
      {"timeout", "Failed: Timeout >120.0s"},
      {"timeout", "subprocess.TimeoutExpired: Command 'torchrun' timed out after 600 seconds"},
      {"mismatch", "AssertionError: Lists differ: ['connection refused'] != ['out of memory']"},
      {"mismatch", "assert 1 == 2"},
      {"mismatch", "RuntimeError: The size of tensor a (3) must match the size of tensor b (4)"},
      {"other", "KeyError: 'bloom_room'"},
      {"other", "TypeError: request() got an unexpected keyword argument 'timeout'"},
      {"other", ""},
  };
  for (const auto& [cause, message] : cases) EXPECT_EQ(Name(Classifier(kNoRules).CauseOf(message)), cause) << message;
}

TEST(Classify, OnlyTheFinalExceptionOfATracebackCounts) {
  EXPECT_EQ(Classifier(kNoRules).CauseOf(
                "collection failure\n\nE   ConnectionError: refused\n\nDuring handling:\n>   import x\n"
                "E   ImportError: no x\n\ntest_a.py:3: ImportError"),
            Cause::kImport);
  EXPECT_EQ(FinalException(
                "assert 0\n\n    wait(timeout=3)\nE   TimeoutError: x\nE       assert 0\n\na.py:1: AssertionError"),
            "assert 0");
}

TEST(Classify, ASkipsReasonComesFromItsWords) {
  const std::vector<std::pair<std::string_view, std::string_view>> cases{
      {"package", "test requires accelerate version >= 0.26"},
      {"package", "could not import 'cupy_cuda': No module named 'cupy_cuda'"},
      {"package", "bitsandbytes is not available"},
      {"hardware", "test requires multiple accelerators"},
      {"hardware", "test requires torch_npu"},
      {"hardware", "Not supported on ROCm"},
      {"hardware", "needs compute capability 9.0"},
      {"model", "This model does not support CPU or GPU offload"},
      {"model", "ViT does not use inputs_embeds"},
      {"model", "Whisper has no input embeddings"},
      {"model", "Not applicable for this architecture"},
      {"slow", "need --runslow option to run"},
      {"other", "requires network access"},
      {"other", "flaky, to be mended"},
  };
  for (const auto& [reason, words] : cases) EXPECT_EQ(Name(Classifier(kNoRules).ReasonOfSkip(words)), reason) << words;
}

TEST(Classify, TheUsersRulesComeFirst) {
  const config::Analysis settings{.causes = {{text::Pattern("runner lost"), Cause::kDevice}},
                                  .skip_reasons = {{text::Pattern("slow"), SkipReason::kOther}}};
  EXPECT_EQ(Classifier(settings).CauseOf("AssertionError: runner lost"), Cause::kDevice);
  EXPECT_EQ(Classifier(settings).ReasonOfSkip("test is slow"), SkipReason::kOther);
}

}  // namespace
}  // namespace tcid::analysis
