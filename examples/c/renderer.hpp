// What any Vulkan renderer has already: an instance, a device, and a command buffer and a fence for each frame in
// flight. In place of drawing, this one copies a buffer to the host.

#pragma once

#include <vulkan/vulkan.h>
#include <vulkan_physics.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdio>
#include <stdexcept>
#include <string>
#include <vector>

inline std::atomic<int> validation_messages{0};

class Renderer {
public:
    static constexpr size_t FRAMES_IN_FLIGHT = 2;

    // It has the validation layer if that is installed.
    Renderer() {
        create_instance();
        create_device();
        auto pool_info = blank<VkCommandPoolCreateInfo>(VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO);
        pool_info.flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT;
        pool_info.queueFamilyIndex = lent.queue_family;
        check(vkCreateCommandPool(lent.device, &pool_info, nullptr, &pool));
        for (Slot &slot : slots) {
            create_slot(slot);
        }
    }

    Renderer(const Renderer &) = delete;
    Renderer &operator=(const Renderer &) = delete;

    ~Renderer() {
        vkDeviceWaitIdle(lent.device);
        for (Slot &slot : slots) {
            vkDestroyFence(lent.device, slot.fence, nullptr);
            vkDestroyBuffer(lent.device, slot.buffer, nullptr);
            vkFreeMemory(lent.device, slot.memory, nullptr);
        }
        vkDestroyCommandPool(lent.device, pool, nullptr);
        vkDestroyDevice(lent.device, nullptr);
        if (validates()) {
            auto destroy = find<PFN_vkDestroyDebugUtilsMessengerEXT>("vkDestroyDebugUtilsMessengerEXT");
            destroy(lent.instance, messenger, nullptr);
        }
        vkDestroyInstance(lent.instance, nullptr);
    }

    // All that the engine needs of a renderer.
    VphLentDevice lent_device() const { return lent; }

    bool validates() const { return messenger != VK_NULL_HANDLE; }

    void wait(size_t slot) { check(vkWaitForFences(lent.device, 1, &slots[slot].fence, VK_TRUE, UINT64_MAX)); }

    VkCommandBuffer begin(size_t slot) {
        wait(slot);
        auto info = blank<VkCommandBufferBeginInfo>(VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO);
        check(vkResetCommandBuffer(slots[slot].commands, 0));
        check(vkBeginCommandBuffer(slots[slot].commands, &info));
        return slots[slot].commands;
    }

    // Copies up to 64 KiB, for `host_memory`.
    void copy_to_host(size_t slot, VkBuffer buffer, VkDeviceSize offset, VkDeviceSize size) {
        VkBufferCopy region{offset, 0, std::min(size, HOST_BYTES)};
        vkCmdCopyBuffer(slots[slot].commands, buffer, slots[slot].buffer, 1, &region);
        auto barrier = blank<VkMemoryBarrier>(VK_STRUCTURE_TYPE_MEMORY_BARRIER);
        barrier.srcAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT;
        barrier.dstAccessMask = VK_ACCESS_HOST_READ_BIT;
        vkCmdPipelineBarrier(slots[slot].commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1,
            &barrier, 0, nullptr, 0, nullptr);
    }

    void submit(size_t slot) {
        auto info = blank<VkSubmitInfo>(VK_STRUCTURE_TYPE_SUBMIT_INFO);
        info.commandBufferCount = 1;
        info.pCommandBuffers = &slots[slot].commands;
        check(vkEndCommandBuffer(slots[slot].commands));
        check(vkResetFences(lent.device, 1, &slots[slot].fence));
        check(vkQueueSubmit(lent.queue, 1, &info, slots[slot].fence));
    }

    const void *host_memory(size_t slot) const { return slots[slot].mapped; }

private:
    static constexpr VkDeviceSize HOST_BYTES = 1 << 16;

    struct Slot {
        VkCommandBuffer commands;
        VkFence fence;
        VkBuffer buffer;
        VkDeviceMemory memory;
        void *mapped;
    };

    VphLentDevice lent = vph_default_lent_device();
    VkDebugUtilsMessengerEXT messenger = VK_NULL_HANDLE;
    VkCommandPool pool = VK_NULL_HANDLE;
    std::array<Slot, FRAMES_IN_FLIGHT> slots{};

    static void check(VkResult result) {
        if (result != VK_SUCCESS) {
            throw std::runtime_error("a Vulkan call failed with " + std::to_string(result));
        }
    }

    template <typename Info> static Info blank(VkStructureType type) {
        Info info{};
        info.sType = type;
        return info;
    }

    template <typename Function> Function find(const char *name) const {
        return reinterpret_cast<Function>(vkGetInstanceProcAddr(lent.instance, name));
    }

    static VKAPI_ATTR VkBool32 VKAPI_CALL report(VkDebugUtilsMessageSeverityFlagBitsEXT,
        VkDebugUtilsMessageTypeFlagsEXT, const VkDebugUtilsMessengerCallbackDataEXT *data, void *) {
        std::fprintf(stderr, "validation: %s\n", data->pMessage);
        validation_messages++;
        return VK_FALSE;
    }

    void create_instance() {
        auto application = blank<VkApplicationInfo>(VK_STRUCTURE_TYPE_APPLICATION_INFO);
        application.apiVersion = lent.api_version = VK_API_VERSION_1_2;
        lent.get_instance_proc_addr = vkGetInstanceProcAddr;
        auto plain = blank<VkInstanceCreateInfo>(VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO);
        plain.pApplicationInfo = &application;

        const char *layer = "VK_LAYER_KHRONOS_validation";
        const char *extensions[] = {VK_EXT_DEBUG_UTILS_EXTENSION_NAME, VK_EXT_VALIDATION_FEATURES_EXTENSION_NAME};
        const auto synchronization = VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT;
        auto features = blank<VkValidationFeaturesEXT>(VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT);
        features.enabledValidationFeatureCount = 1;
        features.pEnabledValidationFeatures = &synchronization;
        VkInstanceCreateInfo validated = plain;
        validated.pNext = &features;
        validated.enabledLayerCount = 1;
        validated.ppEnabledLayerNames = &layer;
        validated.enabledExtensionCount = 2;
        validated.ppEnabledExtensionNames = extensions;
        if (vkCreateInstance(&validated, nullptr, &lent.instance) != VK_SUCCESS) {
            return check(vkCreateInstance(&plain, nullptr, &lent.instance));
        }
        auto info = blank<VkDebugUtilsMessengerCreateInfoEXT>(VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT);
        info.messageSeverity =
            VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT;
        info.messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT;
        info.pfnUserCallback = report;
        auto create = find<PFN_vkCreateDebugUtilsMessengerEXT>("vkCreateDebugUtilsMessengerEXT");
        check(create(lent.instance, &info, nullptr, &messenger));
    }

    // Takes the first device and queue family that the engine can use.
    void choose_device() {
        uint32_t count = 0;
        check(vkEnumeratePhysicalDevices(lent.instance, &count, nullptr));
        std::vector<VkPhysicalDevice> devices(count);
        check(vkEnumeratePhysicalDevices(lent.instance, &count, devices.data()));
        for (VkPhysicalDevice device : devices) {
            lent.physical_device = device;
            vkGetPhysicalDeviceQueueFamilyProperties(device, &count, nullptr);
            for (lent.queue_family = 0; lent.queue_family < count; lent.queue_family++) {
                if (vph_check_requirements(&lent) == VPH_OK) {
                    return;
                }
            }
        }
        throw std::runtime_error(std::string("no device will do: ") + vph_last_error_text());
    }

    void create_device() {
        choose_device();
        const float priority = 1.0f;
        auto queue = blank<VkDeviceQueueCreateInfo>(VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO);
        queue.queueFamilyIndex = lent.queue_family;
        queue.queueCount = 1;
        queue.pQueuePriorities = &priority;
        auto info = blank<VkDeviceCreateInfo>(VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO);
        info.queueCreateInfoCount = 1;
        info.pQueueCreateInfos = &queue;
        check(vkCreateDevice(lent.physical_device, &info, nullptr, &lent.device));
        vkGetDeviceQueue(lent.device, lent.queue_family, 0, &lent.queue);
    }

    void create_slot(Slot &slot) {
        auto commands = blank<VkCommandBufferAllocateInfo>(VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO);
        commands.commandPool = pool;
        commands.commandBufferCount = 1;
        check(vkAllocateCommandBuffers(lent.device, &commands, &slot.commands));
        auto fence = blank<VkFenceCreateInfo>(VK_STRUCTURE_TYPE_FENCE_CREATE_INFO);
        fence.flags = VK_FENCE_CREATE_SIGNALED_BIT;
        check(vkCreateFence(lent.device, &fence, nullptr, &slot.fence));

        auto buffer = blank<VkBufferCreateInfo>(VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO);
        buffer.size = HOST_BYTES;
        buffer.usage = VK_BUFFER_USAGE_TRANSFER_DST_BIT;
        check(vkCreateBuffer(lent.device, &buffer, nullptr, &slot.buffer));
        VkMemoryRequirements needs;
        VkPhysicalDeviceMemoryProperties offers;
        vkGetBufferMemoryRequirements(lent.device, slot.buffer, &needs);
        vkGetPhysicalDeviceMemoryProperties(lent.physical_device, &offers);
        const VkFlags visible = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
        auto memory = blank<VkMemoryAllocateInfo>(VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO);
        memory.allocationSize = needs.size;
        // Vulkan promises every buffer such a type.
        uint32_t &type = memory.memoryTypeIndex;
        while (!(needs.memoryTypeBits >> type & 1) || (offers.memoryTypes[type].propertyFlags & visible) != visible) {
            type++;
        }
        check(vkAllocateMemory(lent.device, &memory, nullptr, &slot.memory));
        check(vkBindBufferMemory(lent.device, slot.buffer, slot.memory, 0));
        check(vkMapMemory(lent.device, slot.memory, 0, HOST_BYTES, 0, &slot.mapped));
    }
};
